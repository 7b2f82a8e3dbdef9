from training.search import coordinate_search, split


def test_an_item_keeps_its_half_whatever_else_is_split():
    tuning, held_out = split(range(1000))
    assert 450 < len(held_out) < 550
    assert sorted(tuning + held_out) == list(range(1000))
    assert split(range(500, 1000)).held_out == [n for n in held_out if n >= 500]


def test_the_search_finds_the_best_weights():
    def score(weights):
        return -((weights["near"] - 2.25) ** 2) - (weights["far"] + weights["near"]) ** 2 / 4

    found = coordinate_search(score, {"near": 0, "far": 0})
    assert abs(found["near"] - 2.25) < 0.1 and abs(found["far"] + 2.25) < 0.1
