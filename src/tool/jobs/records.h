/* The records that runs print: one for each grid, or one for each file. */
#ifndef TOOL_JOBS_RECORDS_H
#define TOOL_JOBS_RECORDS_H

#include "tool/jobs/job.h"

typedef void PrintResult(Job *job, const tetro_event *event);

/* Solves the job's file. Errors get their records here, and results from `print_result`. */
void print_grid_records(Job *job, PrintResult *print_result);

PrintResult print_json_result;

/* A result's JSON keys from "grid" to "cells", with no braces or commas round them. */
void print_result_fields(Output *output, const tetro_event *event);

/* `failure` may be one of nothing. */
void print_file_record(Job *job, const char *status, const Failure *failure);

#endif
