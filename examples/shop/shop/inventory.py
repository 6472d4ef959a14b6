"""What is in stock."""


class OutOfStockError(Exception):
    pass


def reserve_stock(connection, sku, quantity):
    update = "UPDATE stock SET quantity = quantity - ? WHERE sku = ? AND quantity >= ?"
    with connection:
        if not connection.execute(update, (quantity, sku, quantity)).rowcount:
            raise OutOfStockError(sku)
