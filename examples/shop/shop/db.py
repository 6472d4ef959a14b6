"""The database."""

import sqlite3

SCHEMA = """
CREATE TABLE IF NOT EXISTS stock (sku TEXT PRIMARY KEY, quantity INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, customer_id INTEGER, placed_at TEXT);
CREATE INDEX IF NOT EXISTS orders_by_customer ON orders (customer_id, placed_at);
"""


def connect(path=":memory:"):
    connection = sqlite3.connect(path, timeout=10)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.executescript(SCHEMA)
    return connection
