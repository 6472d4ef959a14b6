import pytest

from hardwon.agents.hook import prompts, triggers

SAID = """
solved
Solved!
fixed
Fixed, thanks 🎉
ok it's fixed
It’s fixed now.
that fixed it
Problem solved.
the login bug is fixed
The importer is now fixed
I fixed it by not caching the token
We finally solved the flaky upload
Great, you fixed the crash
Bumping the pool size fixed it
working now
It's working now, thanks
the export works fine now
tests pass now
That worked!
yep that worked, can you open a PR?
Thanks! That worked perfectly. Now add a changelog entry.
that did the trick
That worked well
it worked this time
seems to be working now
looks fixed
the deploy is fixed
root cause
Found the root cause: the cache key ignored the locale
The root cause was a stale lock file.
Root cause: the clock was skewed
So the root cause of the hang is that we never close the pool
解决了
问题解决了，谢谢
终于搞定了！
不错，搞定了
原来是因为缓存没有清
解決しました
直りました！
Ya funciona, gracias
"""
ASKED = """
compound
Compound this
let's compound
document this
Please document this for next time.
Can you document this fix?
That worked, document this
document this for the team
今回の修正をまとめる
C一下
好的，c一下
把这个问题C一下
复利
记录知识
总结
帮我总结一下这次的经验
知識を記録する
コンパウンド
まとめる
今回の学びをまとめてください
capturemos aprendizajes
Listo, ¡capturemos aprendizajes!
"""
NEITHER = """
not fixed yet
It's not fixed.
This isn't solved
is it fixed?
is it fixed
fixed?
It's fixed, right?
Are you sure that worked?
Use a fixed-width font
fixed-width
The header is fixed to the top of the page
Make the sidebar fixed
position: fixed
Fixed income reports need a new column
Use a fixed seed in the tests
find the root cause
What is the root cause?
I need to know what the root cause is
The root cause is still unknown
Do a root cause analysis
Root cause analysis is due on Friday
I haven't found the root cause
Let me know when it's fixed
If the tests pass, it's fixed
Make sure the bug is fixed
This needs to be fixed
Keep going until it is solved
I thought it was fixed
That fixed it, but now the build fails
It works on my machine
It works, but only the first time
That worked yesterday
That worked well last year
Nothing seems to be working now
The header looks fixed
It works but takes a minute
The export works now but the dates look odd
Group the bugs fixed by each release
The workflow has these stages: plan, review, compound, release
We fixed this. It is still failing in CI though.
It's not working now
Nothing works now
it stopped working now
I'm working now on the parser
None of that worked
I hope that worked
Add a compound index on user_id
Compound interest is calculated wrongly
document this function
Don't document this
The bot printed "fixed" and stopped
Rename the status `solved`
还没解决
解决了吗？
问题解决了没有
你搞定了吗
还没搞定
如果解决了，就提交
解决了之后告诉我
解决了，但是还有报错
怎么解决了这个问题
帮我总结这篇文章
写一个复利计算器
按Ctrl+C一下
まだ解決していない
解決しましたか
この関数をまとめる必要がある
No está resuelto
¿Ya funciona?
"""


def find(prompt):
    return triggers.find(prompts.prose_of(prompt))


@pytest.mark.parametrize("prompt", SAID.strip().split("\n"))
def test_saying_that_it_is_solved_is_a_trigger(prompt):
    assert not find(prompt).is_request


@pytest.mark.parametrize("prompt", ASKED.strip().split("\n"))
def test_asking_to_keep_it_is_a_trigger(prompt):
    assert find(prompt).is_request


@pytest.mark.parametrize("prompt", NEITHER.strip().split("\n"))
def test_a_question_negation_or_other_use_of_the_word_is_no_trigger(prompt):
    assert find(prompt) is None


def test_a_long_reports_own_workaround_is_no_trigger_but_a_closing_remark_is():
    report = "Saving a cart with a field named total raises an error in the admin pages.\n" * 20
    assert find(f"{report}I renamed the field in our own copy of the model and that fixed it") is None
    assert find(f"{report}That fixed it")


def test_pasted_text_is_not_what_the_user_says():
    assert find("Look at this log:\n```\nfixed\n```\n> That worked") is None


@pytest.mark.parametrize(
    ("prompt", "language"),
    [
        ("Why is the build slow in CI?", "en"),
        ("为什么 npm run build 这么慢", "zh"),
        ("ビルドが遅いのはなぜですか", "ja"),
        ("¿Por qué falla el build cuando no hay red?", "es"),
        ("Why is the label 数据库 cut off in the header?", "en"),
        ("ok", ""),
    ],
)
def test_the_language_is_that_of_the_users_own_words(prompt, language):
    assert prompts.language_of(prompts.prose_of(prompt)) == language


@pytest.mark.parametrize("prompt", ["", "ok", "Yes, go ahead and commit that", "thanks!", "好的，继续", "2", "lgtm 👍"])
def test_an_acknowledgement_has_no_subject(prompt):
    assert not prompts.has_subject(prompt)


@pytest.mark.parametrize("prompt", ["database locked", "fix flush_ledger", "ECONNRESET again", "数据库连接超时"])
def test_a_few_telling_words_are_a_subject(prompt):
    assert prompts.has_subject(prompt)


def test_a_request_is_neither_a_slash_command_nor_a_hosts_notice():
    assert prompts.request_in("/usr/bin/env cannot find node") == "/usr/bin/env cannot find node"
    assert prompts.request_in("<ide_opened_file>a.py</ide_opened_file>\nWhy?") == "Why?"
    for prompt in ("/review src", "/plugin:skill", "!ls", "<task-notification>Fixed.</task-notification>"):
        assert prompts.request_in(prompt) == ""
