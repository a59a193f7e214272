"""All that the panel knows and does. It imports no toolkit, so both faces draw from it."""
