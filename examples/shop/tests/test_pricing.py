import unittest
from decimal import Decimal

from shop import pricing


class PricingTest(unittest.TestCase):
    def test_half_a_cent_rounds_up(self):
        self.assertEqual(pricing.order_total([(Decimal("0.125"), 1)]), Decimal("0.13"))
