from pdfmill.service.report.pace import Pace, pace_of
from pdfmill.store.overview import Conversion


def test_overlapping_time_counts_once_and_idle_time_not_at_all():
    conversions = [Conversion(100, 110, 10), Conversion(0, 10, 10), Conversion(2, 5, 10)]

    assert pace_of([*conversions, Conversion(5, 20, 30)]) == Pace(0.5, 15)


def test_there_is_no_pace_before_the_first_conversion():
    assert pace_of([]) is None
