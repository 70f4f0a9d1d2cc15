from chat.templatetags.charts import MAX_LABELS, bar_chart, line_chart


def heights(values, **options):
    chart = bar_chart("Points", range(len(values)), values, height=100, **options)
    return [bar["height"] for bar in chart["bars"]]


def test_bars_are_in_proportion_and_a_blank_has_none():
    assert heights([10, 5, None, 0]) == [100, 50, 0, 0]


def test_a_negative_score_hangs_below_the_axis():
    chart = bar_chart("Points", [1, 2], [8, -2], height=100)
    assert (chart["bars"][1]["top"], chart["bars"][1]["height"]) == (chart["zero"], 20)


def test_the_best_of_a_poor_run_stays_small():
    assert heights([2, 1], reach=10) == [20, 10]


def test_a_season_keeps_as_many_labels_as_fit_and_always_the_last():
    marks = bar_chart("Points", range(38), [2] * 38)["marks"]
    assert sum(mark.labelled for mark in marks) <= MAX_LABELS
    assert marks[-1].labelled


def test_ranks_climb_by_the_same_step_for_each_tenfold_gain():
    ranks = [1_000_000, 100_000, 10_000]
    chart = line_chart("Rank", [1, 2, 3], ranks, height=100, lowest_on_top=True, log_scale=True)
    bottom, middle, top = (point.y for point in chart["points"])
    assert (bottom - middle, middle - top) == (50, 50)
    assert chart["best"].value == 10_000
