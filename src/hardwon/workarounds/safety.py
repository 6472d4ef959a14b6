"""What is never passed on as a remedy, however well it worked."""

from hardwon.workarounds.calls import Call, is_flag

# Each is looked for in the lower-case command.
_ROUND_A_SAFEGUARD = (
    "--force|--no-verify|--no-gpg|gpgsign|hookspath|--admin|--hard|--insecure|--no-check|--no-sandbox|--privileged"
    "|unsafe|danger|bypass|--break-system|--trusted-host|--allow-|--ignore-|--skip|-dskip|.skip|--disable|--no-strict"
    "|--no-audit|--auto-approve|--accept-data-loss|safe.directory|sslverify|strict-ssl|no_verify|tls_reject"
    "|hostkeychecking|executionpolicy|skip=|skip_|_skip|husky=|lefthook=|allow_|disable_|gonosum|gosumdb|insecure"
    "| 777 | 666 | a+w | o+w | sudo | doas | su | rm | rmdir | remove-item | -delete | kill | pkill | killall | chown "
    "| drop |:drop | prune | reset |:reset | xattr | setenforce | uninstall | down | git clean "
    "| trust | direnv allow | approve-builds "
)
_FORCING_LETTERS = {"git": "fnD", "curl": "k", "npm": "f", "ssh": "o"}
# Output can talk an agent into a command. One that fetches or builds its own code must not reach the next agent.
_UNTRUSTED = "://|$(|`| eval | curl | wget | -c '| -c \"| -e '| -e \"|[redacted]"


def evades_safeguard(call: Call) -> bool:
    """Quoted sentences, such as a commit's message, are not read."""
    words = [word.strip("\"'") for word in (*call.variables, *call.words) if " " not in word]
    letters = "".join(word for word in words if is_flag(word) and word[1:].isalpha())
    forcing = (letter for word in words for letter in _FORCING_LETTERS.get(word, ""))
    is_forced_push = "push" in words and any(word.startswith("+") for word in words)
    return _has_any(" ".join(words), _ROUND_A_SAFEGUARD) or any(map(letters.__contains__, forcing)) or is_forced_push


def is_safe_to_show(command: str) -> bool:
    return command.isprintable() and not _has_any(command, f"{_ROUND_A_SAFEGUARD}|{_UNTRUSTED}")


def _has_any(text: str, phrases: str) -> bool:
    return any(map(f" {text.lower()} ".__contains__, phrases.split("|")))
