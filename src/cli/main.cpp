#include "cli/command.hpp"

int main(int count, char** words) { return sbstlab::cli::run_program({words + 1, words + count}); }
