"""The daily loop: fail, fix, capture, and recall."""

from stage import Stage

TAX = """
    VAT = 1.21


    def with_vat(amount):
        return amount * VAT
"""
TEST = """
    import unittest
    from decimal import Decimal

    from shop import tax


    class TaxTest(unittest.TestCase):
        def test_vat_is_added(self):
            self.assertEqual(tax.with_vat(Decimal(100)), 121)
"""
DRAFT = """
    title: Decimal prices cannot be multiplied by a float rate
    problem_type: runtime_error
    module: pricing
    severity: high
    root_cause: wrong_api
    resolution_type: code_fix
    tags: [decimal, money]
    symptoms:
      - "`TypeError: unsupported operand type(s) for *: 'decimal.Decimal' and 'float'`"
    problem: Adding VAT to an order's total crashed checkout.
    tried: Converting the price with `float()` ran, but some totals were a cent off.
    cause: Prices are Decimals and the rate was a float literal. Python refuses to mix the two.
    solution: |
      Make every rate a Decimal, from a string, since `Decimal(1.21)` keeps the float's error:

      ```python
      VAT = Decimal("1.21")
      ```
    files: [shop/tax.py]
    verified: The tax test passes.
"""
REWORDED = """
    title: Checkout crashes with a TypeError when a discount is applied
    problem_type: logic_error
    module: pricing
    severity: medium
    root_cause: wrong_api
    resolution_type: code_fix
    tags: [discounts]
    symptoms:
      - Any order with a discount ends in a server error
    problem: Multiplying the order's total by the discount raised a TypeError about unsupported operand types.
    cause: The discount rate was a float, and Python does not mix floats with Decimal prices.
    solution: Build the rate as a Decimal from a string, as in `Decimal("0.9")`, never from a float literal.
"""


def play(stage: Stage) -> None:
    stage.heading("A test fails, and no lesson knows why")
    stage.write("shop/tax.py", TAX)
    stage.write("tests/test_tax.py", TEST)
    stage.commit("Add VAT")
    stage.run("python -m unittest 2>&1 | grep Error")
    stage.run("python -m unittest 2>&1 | hardwon recall -")

    stage.heading("The fix is captured")
    stage.replace("shop/tax.py", "VAT = 1.21", 'from decimal import Decimal\n\nVAT = Decimal("1.21")')
    stage.commit("Make the VAT rate a Decimal")
    stage.write("../draft.yaml", DRAFT)
    stage.run("python -m unittest 2>&1 | tail -1")
    stage.run("hardwon capture ../draft.yaml --commit")

    stage.heading("The same problem, in other words, lands in the same file")
    stage.write("../reworded.yaml", REWORDED)
    stage.run("hardwon capture ../reworded.yaml", exits=1)
    stage.run("hardwon capture ../reworded.yaml --on-duplicate append --commit")

    stage.heading("A similar failure elsewhere brings the lesson back")
    stage.replace("shop/shipping.py", "BASE_FEE * parcels", "BASE_FEE * parcels * 1.0")
    stage.run("python -m unittest 2>&1 | hardwon recall -")
    stage.replace("shop/shipping.py", " * 1.0", "")
    stage.say("Plain words and files find lessons too.")
    stage.run('hardwon recall "a customer paid twice for one order"')
    stage.run("hardwon recall --file shop/inventory.py")
