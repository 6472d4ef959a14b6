"""Reading a supplier's price list."""

import csv


def read_products(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row["sku"]: row["name"] for row in csv.DictReader(file)}
