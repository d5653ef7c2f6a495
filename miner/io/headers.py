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

BASKET = (f"{ORDER}{NUMBER}|{NUMBER}(de)?{ORDER}|tid", ORDER, ".+order(id|no|number)")
ITEM = (
    f"{PRODUCT}(name|title|description|desc|detail|purchased|bought|list)",
    PRODUCT,
    "description|bezeichnung",
    f"({PRODUCT}|stock|sku){NUMBER}|sku|barcode|upc|ean",
)
HOW_MANY = "(quantity|qty|units|pieces|pcs|menge|anzahl|stuck|quantite|qte|cantidad)"
NOT_BOUGHT = "return|refund|cancel|stock|hand|back|per|pack|min|max|price|retour"  # as in "Qty on hand"
QUANTITY = (
    f"(net|{PRODUCT}|{ORDER})?{HOW_MANY}(ordered|sold|net)?",
    f"(?!.*({NOT_BOUGHT})).*(quantity|qty|menge|quantite|cantidad).*|count|sold",
)
PRICE = (f"(unit|{PRODUCT})?price(each|perunit)?|(einzel)?preis|prix(unitaire)?|precio",)
AMOUNT = ("(net|gross|line|sales?)?(amount|total|sales|value|revenue|betrag|umsatz|montant|importe)",)
CATEGORY = (f"{PRODUCT}?(category|kategorie|categorie|categoria)(name)?", "department|aisle|productgroup")
BUYER = (f"{PERSON}({NUMBER}|name)?", "id")
TIME = (f"{ORDER}?(date|day|datum|fecha|(date)?time(stamp)?)", "(created|paid|ordered)(at|on)")
PLACE = (f"(store|shop|branch|outlet|till|register|terminal|filiale|kasse|magasin|tienda)({NUMBER}|name)?",)
ROW_NAME = (
    f"|id|name|index|row|rowlabels|no|unnamed0|(row|sample|case|record|gene|object){NUMBER}?",
    *BASKET,
    *BUYER,
)


def named(role: tuple[str, ...], headers: Iterable[str]) -> list[str]:
    """The headers that fit a role, in any letter case, with any punctuation or a unit in brackets."""
    keys = {header: _key(header) for header in headers}
    found = (header for pattern in role for header, key in keys.items() if _fits(pattern, header, key))
    return list(dict.fromkeys(found))


def fits(role: tuple[str, ...], header: str) -> bool:
    return bool(named(role, [header]))


def is_id(header: str) -> bool:
    return fits(ROW_NAME, header) or bool(re.search(r"(?i:[\W_]id)$|[a-z]I[dD]$", header))


def name_a_long_table(row: list[str]) -> bool:
    return bool(named(ITEM, row) and named((*BASKET, *BUYER), row))


def _key(header: str) -> str:
    spelled = re.sub(r"#$", "no", unicodedata.normalize("NFKD", header).lower())
    return re.sub(r"\(.*\)|[^a-z0-9]", "", spelled)


def _fits(pattern: str, header: str, key: str) -> bool:
    # A header in another script has an empty key too, but only a blank one fits an empty pattern.
    return bool(re.fullmatch(pattern, key)) and (bool(key) or not header)
