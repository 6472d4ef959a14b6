"""What a section is about, judged by its heading in any of the languages that real lessons use."""

import functools
import re
from typing import Literal

from hardwon.workspace.text import without_accents

Role = Literal[
    "problem", "symptoms", "tried", "cause", "solution", "prevention", "applies", "examples", "verification",
    "files", "related",
]  # fmt: skip

# The first row that matches wins, so "why this works" is a cause before "works" could make it a solution.
_PATTERNS: tuple[tuple[Role, str], ...] = (
    ("files", r"^(related |key |affected |changed )?files?( modified| changed| affected| touched)?$|^archivos "
              r"|相关文件|修改的?文件|変更ファイル|관련 파일"),
    ("related", r"^(related|references?|see also|sources?|links|referencias?|relacionad|enlaces)|^相关|^参考"
                r"|^関連|^参照|^관련|^참고"),
    ("tried", r"(didn ?t|did not|doesn ?t|does not) (work|fix|help)|what (failed|was tried|we tried)|dead ends?"
              r"|failed (attempt|approach)|^attempts|^investigation|no funciono|intentos|失败的?尝试|无效|排查"
              r"|試したこと|うまくいかな|실패한|시도"),
    ("cause", r"root causes?|^causes?\b|^why\b|^causas?\b|(de la|del) causa|^por que|^analisis|原因|根因|为什么|なぜ"
              r"|원인|이유"),
    ("prevention", r"prevent|reusable rule|^rules?$|^guardrails|^gotchas?|pitfalls|lessons? learned|takeaways?"
                   r"|^what (i|we) learn|^(key )?(insights?|learnings?|lessons?)$"
                   r"|prevencion|lecciones|预防|常见坑|教训|防止|予防|教訓|예방|교훈"),
    ("symptoms", r"symptoms?\b|^error messages?|sintomas?|症状|现象|事象|증상"),
    ("applies", r"^when to (apply|use)|^applicab|^applies when|cuando aplicar|适用场景|適用|적용"),
    ("examples", r"^examples?\b|^ejemplos?|^示例|^例$|^例子|^使用例|^사례|^예시"),
    ("verification", r"^(verif|validat|validacion|tests? added|testing|tests$|pruebas)|^验证|^検証|^검증"),
    ("problem", r"^(the )?problem|^context|^what happened|^background|^issues?( resuel|$)|^objetivo|^问题|^背景"
                r"|^問題|^課題|^문제|^배경"),
    ("solution", r"solutions?\b|^(the )?fix(es)?\b|what (fixed|worked)|^resolution|^guidance|^workaround"
                 r"|^(key )?decision$|^recommend|what to do|^implementation$|solucion|^resolucion|^cambios"
                 r"|解决|修复|核心结论|推荐|实施要点|解決|対処|対応|修正|해결|해법|처방"),
)  # fmt: skip


@functools.lru_cache(maxsize=4096)
def role_of(heading: str) -> Role | None:
    words = " ".join(re.findall(r"[^\W\d_]+", without_accents(heading[:200].casefold())))
    return next((role for role, pattern in _PATTERNS if re.search(pattern, words)), None)
