"""The lattice as GraphML, for Gephi, Cytoscape or yEd. It is streamed, since edges run to millions."""

import re
from collections.abc import Mapping
from io import TextIOWrapper
from typing import IO, Any
from xml.sax.saxutils import XMLGenerator

from miner.export.frames import text_frames
from miner.lattice.prince import Lattice

TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML has no way to write these


def write_graphml(lattice: Lattice, file: IO[bytes]) -> None:
    """Write the `lattice` to the binary `file`: a node per class, and an edge per step upward."""
    about = {"min_support": lattice.min_support, "complete": lattice.complete}
    first_node = next(text_frames(lattice.classes.head(1))).to_dict("records")[0]
    text = TextIOWrapper(file, "utf-8", newline="\n")
    xml: Any = XMLGenerator(text, "utf-8", short_empty_elements=True)
    xml.startDocument()
    xml.startElement("graphml", {"xmlns": "http://graphml.graphdrawing.org/xmlns"})
    for owner, example in (("graph", about), ("node", first_node), ("edge", {"confidence": 1.0})):
        for name, value in example.items():
            key = {"id": f"{owner}_{name}", "for": owner, "attr.name": name, "attr.type": TYPES[type(value)]}
            _write_element(xml, "key", key, {})
    xml.startElement("graph", {"edgedefault": "directed"})
    _write_values(xml, "graph", about)
    nodes = (node for frame in text_frames(lattice.classes) for node in frame.to_dict("records"))
    for position, node in enumerate(nodes):
        _write_element(xml, "node", {"id": str(position)}, node)
    for edges in lattice.edges.batches():
        for lower, upper, confidence in edges.to_frame().itertuples(index=False, name=None):
            _write_element(
                xml, "edge", {"source": str(lower), "target": str(upper)}, {"confidence": confidence}
            )
    xml.endElement("graph")
    xml.endElement("graphml")
    text.detach()  # flushes, and leaves the caller's file open


def _write_element(xml: Any, name: str, attributes: Mapping[str, str], values: Mapping[str, object]) -> None:
    xml.startElement(name, attributes)
    _write_values(xml, name, values)
    xml.endElement(name)
    xml.ignorableWhitespace("\n")


def _write_values(xml: Any, owner: str, values: Mapping[str, object]) -> None:
    for name, value in values.items():
        xml.startElement("data", {"key": f"{owner}_{name}"})
        xml.characters(NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else str(value).lower())
        xml.endElement("data")
