"""Words that a programmer knows already, and so need no entry."""

import functools

from hardwon.documents.glossary_names import key_of

# Nouns that projects often give a meaning of their own (order, account, plan, target, skill) are left out on purpose.
_COMPUTING = """
abstraction algorithm api app application argument array assertion async attribute authentication authorization
backend backup bandwidth benchmark binary bit boolean branch browser buffer bug build byte cache caching callback
certificate checksum class cli client closure cloud code codebase command comment commit compiler computer concurrency
config configuration connection constant constructor container cookie coroutine cpu cron css csv cursor daemon data
database deadlock debugger debugging decorator dependency deploy deployment dictionary directory disk dns dom
encoding encryption endpoint enum error event exception executable file filesystem firewall fixture flag float folder
framework frontend function generator git hash header heap hook host html http https idempotency import index
inheritance input instance integer interface internet interpreter iterator javascript job json kernel key latency
library link linter list lock log logger logging login loop map memory merge message metadata method microservice
middleware migration mock module mutex namespace network node null object orm output package packet pagination
parameter parser password patch path payload permission pointer polling port process program promise protocol proxy
python query queue race ram recursion refactor refactoring regex regression repo repository request response rest retry
rollback router runtime schema script sdk semaphore serialization server service session shell socket software sql ssh
stack state stream string struct stub syntax tcp template terminal test testing thread threading throughput timeout
timestamp tls token transaction tuple type ui url user username uuid validation variable version webhook website
websocket worker xml yaml
breakpoint charset checkbox clipboard cluster column compression console controller crash dropdown firmware
getter hardware hostname hyperlink keyboard keyword lambda literal localhost macro modal mouse pixel
plugin predicate printer processor ping regexp row screen screenshot setter singleton subclass subnet
subprocess symlink table thumbnail toolbar tooltip vm vpn widget window wrapper
access-token api-key code-review command-line connection-pool continuous-integration cron-job data-structure
data-type dependency-injection design-pattern environment-variable error-handling error-message event-loop feature-flag
foreign-key garbage-collection hash-map hash-table integration-test job-queue linked-list load-balancer memory-leak
merge-conflict message-queue operating-system primary-key pull-request race-condition rate-limit regular-expression
rest-api source-code stack-trace technical-debt thread-pool unit-test user-interface version-control virtual-machine
web-server
"""
_ENGLISH = """
address age air amount animal answer apple area bed beginning body book box boy bread building button car cat chair
change child city coffee color colour company count country cup date day description detail difference document dog door
email end example face fact failure family feature food friend girl goal hand help home hour house idea image
information language length letter life line man meaning meeting minute mistake money month morning music name night
number page paper part person phone picture place point problem question reason result road school second size
solution something start status step story stuff success system team text thing time title today tree value water way
weather week woman word work world year
add bad big close create delete do get go good large make new old open read remove run save send set small stop update
use write a an and it the this that
"""


@functools.cache
def _kinds() -> dict[str, str]:
    return {
        key_of(word): kind
        for kind, words in (("English", _ENGLISH), ("computing", _COMPUTING))
        for word in words.split()
    }


def everyday_kind(term: str) -> str:
    """`computing` or `English` for an everyday term, in any case or plural; else empty."""
    return _kinds().get(key_of(term), "")
