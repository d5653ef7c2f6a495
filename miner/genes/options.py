"""The keywords of `load_genes`, as options."""

from miner.engine.options import Option
from miner.io.options import ENCODING

SCALES = {
    "ratios": "Log-ratios",
    "counts": "Counts, TPM or intensities",
    "logs": "Logarithms of levels (base 2)",
}
METHODS = {
    "nordi": "NorDi: spread without outliers",
    "zscore": "z-score: spread of all values",
    "fold": "Fold: a fixed log-ratio",
}
ASPECTS = {"P": "Biological process", "F": "Molecular function", "C": "Cellular component"}

OPTIONS = (
    Option(
        "expression",
        "files",
        "Expression",
        "Tables from DESeq2, edgeR, limma, Seurat or Scanpy, or a matrix of counts, levels or log-ratios.",
        (),
    ),
    Option(
        "annotations",
        "files",
        "Annotations",
        "GAF, GMT, GPAD, gene2go or eggNOG files, or tables of genes and their terms.",
        (),
    ),
    Option(
        "ontology",
        "file",
        "Ontology",
        "An OBO file such as go-basic.obo. It names the terms and knows their ancestors.",
    ),
    Option("propagate", "flag", "Give genes their terms' ancestors", "Follow is_a and part_of upward.", True),
    Option("slim", "text", "GO slim", "Keep only the terms of this subset of the ontology."),
    Option(
        "discretise",
        "text",
        "Cut-offs",
        "Where a matrix's value is over or under. By default, NorDi for log-ratios and fold for levels.",
        choices=METHODS,
    ),
    Option(
        "z", "number", "Standard deviations", "How far from the mean NorDi and z-score cut.", 1.96, least=0
    ),
    Option("fold", "number", "Log2 fold change above", "The fixed cut-off: 1 is a doubling.", 1.0, least=0),
    Option(
        "padj",
        "number",
        "Adjusted p up to",
        "The cut-off on a differential-expression table's adjusted p-values.",
        0.05,
        least=0,
        most=1,
    ),
    Option(
        "scale",
        "text",
        "The matrix holds",
        "What a matrix's values are, if the guess is wrong.",
        choices=SCALES,
    ),
    Option("samples", "mapping", "Sample groups", "The group of each column of the matrix."),
    Option(
        "sample_sheet",
        "file",
        "Sample sheet",
        "A table with a line per column of the matrix, and a column that gives its group.",
    ),
    Option("group_by", "column", "Group samples by", "The column of the sample sheet that holds the groups."),
    Option(
        "baseline",
        "text",
        "Baseline",
        "The group that the others are compared with. By default, each gene's mean over all groups.",
    ),
    Option("ignore", "columns", "Columns to leave out", "Columns of the expression files to pass over.", ()),
    Option(
        "gene_column",
        "column",
        "Column of gene names",
        "The expression files' column of gene names. By default, the one that matches the annotations best.",
    ),
    Option(
        "mapping",
        "file",
        "Identifier mapping",
        "A table with two or more names for each gene, such as its Ensembl id and its symbol.",
    ),
    Option("evidence", "texts", "Keep only evidence codes", "Use only the annotations with these codes."),
    Option(
        "exclude_evidence",
        "texts",
        "Drop evidence codes",
        "Leave out the annotations with these codes. ND is no data; IEA is inferred by a program.",
        ("ND",),
    ),
    Option("aspects", "texts", "GO aspects", "Keep only these branches of GO: P, F or C.", choices=ASPECTS),
    Option("sheet", "text", "Sheet", "The sheet to read from an expression workbook."),
    ENCODING,
)
