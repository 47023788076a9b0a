/* The records that runs print: one for each grid, or one for each file. */
#ifndef TOOL_JOBS_RECORDS_H
#define TOOL_JOBS_RECORDS_H

#include "tool/jobs/job.h"

typedef void PrintResult(Job *job, const tetro_event *event);

/* Solves the job's file. Errors get their records here, and results from `print_result`. */
void print_grid_records(Job *job, PrintResult *print_result);

#define CSV_HEADING                                                                                \
    "file,grid,line,rows,cols,sum,piece,row1,col1,row2,col2,row3,col3,row4,col4,error\n"

PrintResult print_json_result;
PrintResult print_csv_result;

/* A key, given with its comma, quotes and colon, and a position. Positions count from 1, so 0 is
 * one that does not apply, and prints nothing. */
void print_position(Output *output, const char *key, uint64_t position);

/* A result's JSON keys from "grid" to "cells", with no braces or commas round them. */
void print_result_fields(Output *output, const tetro_event *event);

/* `failure` may be one of nothing. */
void print_file_record(Job *job, const char *status, const Failure *failure);

#endif
