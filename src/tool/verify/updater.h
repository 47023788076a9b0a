/* verify --update: writes one input's answer file, unless it is right or must not be replaced. */
#ifndef TOOL_VERIFY_UPDATER_H
#define TOOL_VERIFY_UPDATER_H

#include "tool/jobs/job.h"

/* Prints the job's record, unless it stages a file. The run then prints it after the commit. */
void update_file(Job *job);

#endif
