#include "tool/commands/commands.h"

int worker_command(const Options *options) {
    return usage_error(options, "the worker is not built yet");
}
