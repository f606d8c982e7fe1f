SPACES = ("fair", "shipd")
