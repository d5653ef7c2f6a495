"""What people call their columns. For each role, the likeliest names come first."""

import re
import unicodedata
from collections.abc import Iterable

NUMBER = "(id|no|nr|num|number|numero|nummer|code|key|ref)"
ORDER = (
    "(sales?|purchase)?(order|invoice|transaction|trans|txn|tx|receipt|basket|ticket|bill|cart|session|visit"
    "|sale|purchase|bestell(ung)?|rechnungs?|beleg|bon|auftrags?|commande|facture|panier|pedido|factura)"
)
PRODUCT = "((line)?items?|products?|articles?|goods|artikel|produkt|produit|producto|articulo)"
PERSON = "(customer|member|user|client|account|patient|person|shopper|kunden?|cliente)"

BASKET = (f"{ORDER}{NUMBER}|{NUMBER}(de)?{ORDER}|tid", ORDER)
ITEM = (
    f"{PRODUCT}(name|title|description|desc|detail|purchased|list)",
    PRODUCT,
    "description|bezeichnung",
    f"({PRODUCT}|stock|sku){NUMBER}|sku|barcode|upc|ean",
)
QUANTITY = (f"({PRODUCT}|{ORDER})?(quantity|qty|units|menge|anzahl|quantite|cantidad)(ordered|sold)?",)
PRICE = (f"(unit|{PRODUCT})?price(each|perunit)?|(einzel)?preis|prix(unitaire)?|precio",)
CATEGORY = (f"{PRODUCT}?(category|kategorie|categorie|categoria)(name)?", "department|aisle|productgroup")
BUYER = (f"{PERSON}({NUMBER}|name)?", "id")
TIME = (f"{ORDER}?(date|day|datum|fecha)?(time|timestamp)?",)
ROW_NAME = (f"|id|name|index|row|no|unnamed0|(row|sample|case|record|gene|object){NUMBER}?", *BASKET, *BUYER)


def named(role: tuple[str, ...], headers: Iterable[str]) -> list[str]:
    """The headers that fit a role, in any letter case, with any punctuation or a unit in brackets."""
    keys = {header: _key(header) for header in headers}
    found = (header for pattern in role for header, key in keys.items() if _fits(pattern, header, key))
    return list(dict.fromkeys(found))


def is_id(header: str) -> bool:
    return bool(named(ROW_NAME, [header]) or re.search(r"(?i:[\W_]id)$|[a-z]I[dD]$", header))


def _key(header: str) -> str:
    return re.sub(r"\(.*\)|[^a-z0-9]", "", unicodedata.normalize("NFKD", header).lower())


def _fits(pattern: str, header: str, key: str) -> bool:
    return bool(re.fullmatch(pattern, key)) and (bool(key) or header in ("", "#"))
