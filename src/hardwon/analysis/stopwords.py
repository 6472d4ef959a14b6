"""Words that are common in all programmers' writing. A small repository has too few lessons to show which they are."""

# Stems, as `tokens.stem` gives them. These carry no meaning, and are left out of queries.
STOPWORDS = frozenset(
    """
    a about again all also am an and ani are as at be becaus been befor both but by can could did do doe dont doesnt
    each for from get got had has have he her here him his how i id if ill im in into is isnt it ive just let like me
    mine my no not now of ok okay on one onli or our pleas she should so some still such than thank that the their
    them then there these they this those to too us veri want was we were what when where whi which while who will
    with would yes you your
    though although almost anyway realli somehow someth
    al como con de del el en es esta este la las lo los mi o para pero por que se si sin su un una y ya
    して てい いる する した たい です ます ない って った から ので この その それ これ ほし しい てほ
    的 了 是 在 を に は が の と で も
    """.split()  # noqa: SIM905
)

# These turn up in any project's errors and requests, so that sharing one with a lesson is little evidence.
COMMON_WORDS = frozenset(
    """
    0 1 2 3 4 5 6 7 8 9 10 abov actual add ad after alreadi alway anoth anonym api app arg argument assert avail back
    bad base bash between bin break broke bug build call cannot cant case caus chang check class code command commit
    compil complet config const contain content correct creat current data def default defin differ dir directori
    done down
    due dure edit els empti end equal err error even everi exampl except execut exist exit expect fail failur fals fatal
    file find first fix flag found function give go help import includ index info inform input insid instead issu item
    js json keep know last left level lib line list load local log look main make match may md mean messag method miss
    modul more most move much must name need never new next none note noth null number object off old open option other
    out output over own packag pass path place previous print problem process project provid put py read real reason
    receiv remov report request requir result return right rs run same say script second see self set sh show side sourc
    spec src start state status step stop str string support sure take test text thing think through time tmp tool top
    tri true ts tsx turn two type under unknown until up updat use user usr valu var version warn way well without work
    write wrong yet
    """.split()  # noqa: SIM905
)
