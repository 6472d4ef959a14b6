"""The languages that a nudge comes in, and telling which one a user writes."""

import re
from typing import NamedTuple


class Phrases(NamedTuple):
    said: str
    asked: str
    passed: str  # {command} and {count}
    committed: str  # {count}
    offer: str
    observed: str
    command: str
    error: str
    tried: str
    same_error: str
    last_change: str
    files: str
    commits: str


PHRASES = {
    "en": Phrases(
        said="The user says that the problem is solved.",
        asked="The user asks to keep what was learned.",
        passed="{command} passes now, after failing {count} times.",
        committed="This fix took {count} commits.",
        offer="If the fix is verified and was not obvious, it is worth a lesson: the hardwon capture skill, or "
        "`hardwon capture`, records one. The lesson is written in the language that the user writes in. "
        "Nothing worth keeping is a good answer too.",
        observed="Observed in this conversation (redacted):",
        command="Command",
        error="Error",
        tried="Did not work",
        same_error="the same error",
        last_change="Last change",
        files="Files",
        commits="Commits",
    ),
    "zh": Phrases(
        said="用户表示问题已经解决。",
        asked="用户希望记录这次的经验。",
        passed="{command} 失败 {count} 次后现已通过。",
        committed="这次修复用了 {count} 次提交。",
        offer="如果修复已经验证，而且并非显而易见，就值得记成一条经验：可以用 hardwon 的 capture 技能或 "
        "`hardwon capture` 来记录。经验用中文撰写。没有值得记录的内容也完全可以。",
        observed="本次对话中观察到的情况（已脱敏）：",
        command="命令",
        error="错误",
        tried="无效的尝试",
        same_error="同样的错误",
        last_change="最后的改动",
        files="文件",
        commits="提交",
    ),
    "ja": Phrases(
        said="ユーザーによると、問題は解決しました。",
        asked="ユーザーは今回の学びの記録を求めています。",
        passed="{command} は {count} 回失敗した後、成功しました。",
        committed="この修正には {count} 件のコミットを要しました。",
        offer="修正が検証済みで、自明でなかったなら、教訓として残す価値があります。hardwon の capture スキルか "
        "`hardwon capture` で記録できます。教訓は日本語で書きます。残すものがないという結論でも構いません。",
        observed="この会話で観測された内容（機密情報は伏せてあります）：",
        command="コマンド",
        error="エラー",
        tried="効果のなかった試み",
        same_error="同じエラー",
        last_change="最後の変更",
        files="ファイル",
        commits="コミット",
    ),
    "es": Phrases(
        said="El usuario dice que el problema está resuelto.",
        asked="El usuario pide guardar lo aprendido.",
        passed="{command} ya pasa, después de fallar {count} veces.",
        committed="Esta corrección necesitó {count} commits.",
        offer="Si la solución está verificada y no era obvia, merece una lección: la skill capture de hardwon, o "
        "`hardwon capture`, la registra. La lección se escribe en español. También vale concluir que no hay nada "
        "que guardar.",
        observed="Observado en esta conversación (sin datos sensibles):",
        command="Comando",
        error="Error",
        tried="No funcionó",
        same_error="el mismo error",
        last_change="Último cambio",
        files="Archivos",
        commits="Commits",
    ),
}
_SPANISH = frozenset(
    "al ahora con cuando del el es esta este esto está falla gracias la las los para pero por porque que qué se un una "  # noqa: SIM905
    "y ya".split()
)
_ENGLISH = frozenset("and are can for in is it not of on please that the this to was when why with you".split())  # noqa: SIM905


def prose_of(prompt: str) -> str:
    """The user's own words, less the code, logs and quotations that they pasted."""
    ends = prompt if len(prompt) < 6000 else f"{prompt[:3000]}\n{prompt[-3000:]}"
    unfenced = re.sub(r"(?s)```.*?(?:```|\Z)|(?m:^(?:>|\$ |    |\t)[^\n]*)", "\n", ends)
    return re.sub(r'`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|「[^」\n]*」', "_", unfenced).replace("’", "'")


def language_of(prose: str) -> str:
    """One of `PHRASES`, or nothing where there is too little to tell, as in "ok"."""
    words = re.findall(r"[a-záéíóúñ]+", prose.lower())
    english, spanish = sum(word in _ENGLISH for word in words), sum(word in _SPANISH for word in words)
    kana = sum("\u3040" <= char <= "\u30ff" for char in prose)
    han = sum("\u4e00" <= char <= "\u9fff" for char in prose)
    if kana + han > max(3 * english, 1):
        return "ja" if kana else "zh"
    if spanish > max(english, 1):
        return "es"
    return "en" if english > 1 else ""
