"""What an order costs."""

from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")


def to_cents(amount):
    return amount.quantize(CENT, rounding=ROUND_HALF_UP)


def order_total(lines):
    return to_cents(sum((price * quantity for price, quantity in lines), Decimal(0)))
