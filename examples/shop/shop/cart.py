"""A customer's basket, and the coupons in it."""

from datetime import UTC, datetime


class Cart:
    def __init__(self, lines=None):
        self.lines = list(lines or [])


def coupon_is_valid(expires_at):
    return datetime.now(UTC) < expires_at
