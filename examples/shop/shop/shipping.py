"""What delivery costs, and when it arrives."""

import json
from decimal import Decimal
from urllib.request import urlopen

from shop.pricing import to_cents

BASE_FEE = Decimal("4.95")


def shipping_fee(parcels):
    return to_cents(BASE_FEE * parcels)


def fetch_tracking(url):
    with urlopen(url, timeout=5) as response:
        return json.load(response)
