"""The Lark grammars: the one definition of syntax."""
