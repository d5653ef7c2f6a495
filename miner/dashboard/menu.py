"""The pages, by section of the menu: each one's file under pages/, and its title."""

PAGES = {
    "": {
        "rules": "Rules",
        "patterns": "Patterns",
        "lattice": "Lattice",
        "compare": "Compare",
        "data": "Data",
        "genes": "Genes",
        "export": "Export",
    },
    "More": {"method": "How it works", "thresholds": "Versus thresholds", "kept": "Kept analyses"},
}
