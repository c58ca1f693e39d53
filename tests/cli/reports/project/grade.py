PASS_MARK = 50


def grade(points: int) -> str:
    if points >= PASS_MARK:
        return "P"
    return "F"


def bonus(points: int) -> int:
    return points + points // 10
