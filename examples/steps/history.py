"""A lesson that nobody wrote down is found in the history."""

from stage import Stage

RECEIPTS = '''
    """Receipts, as files for the mailer."""


    def save_receipt(file, text):
        file.write_text(text)
'''
FIX = """fix: write receipts as UTF-8

Receipts for some customers failed with `UnicodeEncodeError: 'charmap' codec can't encode character` because the
Windows worker writes cp1252 by default."""


def play(stage: Stage) -> None:
    stage.heading("The history holds lessons that nobody wrote down")
    stage.write("shop/receipts.py", RECEIPTS)
    stage.commit("Save receipts")
    stage.replace("shop/receipts.py", "(text)", '(text.replace("€", "EUR"))')
    first = stage.commit("fix: spell out the euro sign in receipts")
    stage.replace("shop/receipts.py", '(text.replace("€", "EUR"))', "(text, encoding=ENCODING)")
    stage.replace("shop/receipts.py", '"""\n', '"""\n\nENCODING = "utf-8"\n')
    last = stage.commit(FIX)
    stage.run("hardwon candidates --limit 1")

    stage.say("The commits give the error, the failed try, the cause and the fix. Flags add what they do not say.")
    stage.run(f"hardwon capture --from-git {first},{last} --severity medium --root-cause wrong_api")
    stage.run("hardwon show write-receipts-as-utf-8")
