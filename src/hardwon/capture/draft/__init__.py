"""Making a draft valid: the gate, normalisation, validation against a dialect, and redaction."""
