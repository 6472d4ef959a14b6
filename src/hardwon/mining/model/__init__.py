"""The optional language model, for judgement where there is no agent to ask."""
