from pdfmill.model.places import Boxes

TALL, FIRST, SECOND = (0, 0, 10, 100), (20, 10, 30, 20), (20, 50, 30, 60)


def test_a_tall_box_is_level_with_every_height_that_it_spans():
    boxes = Boxes([SECOND, FIRST, TALL])
    assert boxes.level_with(55, 55) == [TALL, SECOND]
    assert boxes.level_with(20, 50) == [TALL, FIRST, SECOND]
    assert boxes.level_with(101, 200) == []


def test_a_box_is_enclosed_only_if_it_lies_wholly_in_one():
    boxes = Boxes([SECOND, FIRST, TALL])
    assert boxes.enclose((22, 52, 30, 60))
    assert not boxes.enclose((22, 12, 28, 58))
