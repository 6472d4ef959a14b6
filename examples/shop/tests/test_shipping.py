import unittest
from decimal import Decimal

from shop import shipping


class ShippingTest(unittest.TestCase):
    def test_each_parcel_pays(self):
        self.assertEqual(shipping.shipping_fee(2), Decimal("9.90"))
