/* The records that runs print: one for each grid, or one for each file. */
#ifndef TOOL_JOBS_RECORDS_H
#define TOOL_JOBS_RECORDS_H

#include "tool/jobs/job.h"

typedef void PrintResult(Job *job, const tetro_event *event);

/* Solves the job's file, and prints a record for each grid. Results are printed by `print_result`,
 * or as bare sums if that is null. */
void print_grid_records(Job *job, PrintResult *print_result);

#define CSV_HEADING                                                                                \
    "file,grid,line,rows,cols,sum,piece,row1,col1,row2,col2,row3,col3,row4,col4,error\n"

PrintResult print_json_result;
PrintResult print_csv_result;

/* Prints a JSON key, which comes with its comma, quotes and colon, and then the position. Positions
 * count from 1. For 0, which means that none applies, nothing is printed. */
void print_position(Output *output, const char *key, uint64_t position);

/* A result's JSON keys from "grid" to "cells", with no braces or commas round them. */
void print_result_fields(Output *output, const tetro_event *event);

/* Prints the record for a whole file, as in "a.in: ok". `failure` is all zero if there was none. */
void print_file_record(Job *job, const char *status, const Failure *failure);

#endif
