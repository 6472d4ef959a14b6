import unittest

from shop import db, inventory


class InventoryTest(unittest.TestCase):
    def test_the_last_item_is_sold_once(self):
        connection = db.connect()
        self.addCleanup(connection.close)
        connection.execute("INSERT INTO stock VALUES ('mug', 1)")
        inventory.reserve_stock(connection, "mug", 1)
        with self.assertRaises(inventory.OutOfStockError):
            inventory.reserve_stock(connection, "mug", 1)
