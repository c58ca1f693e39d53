#pragma once

#define PASS_MARK 50

char grade(int points);
int bonus(int points);
