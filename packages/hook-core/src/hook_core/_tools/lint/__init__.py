"""Finding the faulty rules in settings files. Only `survey` and `fix` touch a file.

`flaws` judges one rule alone, `coverage` compares two, and `review` puts both together.
"""
