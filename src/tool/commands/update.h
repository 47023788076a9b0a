/* verify --update: writes each input's NAME.ans. */
#ifndef TOOL_COMMANDS_UPDATE_H
#define TOOL_COMMANDS_UPDATE_H

#include "tool/jobs/run.h"

extern const Task update_task;

#endif
