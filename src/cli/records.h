/* The records that runs print: one for each grid, or one for each file. */
#ifndef CLI_RECORDS_H
#define CLI_RECORDS_H

#include "cli/run.h"

typedef void PrintResult(Run *run, const tetro_event *event);

/* Solves the run's files. Errors get their records here, and results from `print_result`. */
void print_grid_records(Run *run, PrintResult *print_result);

PrintResult print_json_result;

/* `failure` may be one of nothing. */
void print_file_record(Run *run, const char *status, const Failure *failure);

/* `passed` says what became of the files that did not fail. */
void summarize_files(Run *run, const char *passed);

#endif
