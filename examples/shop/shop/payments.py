"""Charging a card."""


def charge_order(gateway, order_id, amount, attempts=3):
    for attempt in range(attempts):
        try:
            return gateway.charge(amount, idempotency_key=f"order-{order_id}")
        except TimeoutError:
            if attempt == attempts - 1:
                raise
    return None
