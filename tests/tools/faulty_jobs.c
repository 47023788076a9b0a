/* Linked into the tool, to show how files are shared out. Each job that gets all the threads adds
 * its index to the file that ALONE_LOG names. */
#include "tool/jobs/order.h"
#include "wrap.h"

#include <stdio.h>
#include <stdlib.h>

WRAP(bool, ticket_go_alone, Ticket *ticket) {
    const bool going = __real_ticket_go_alone(ticket);
    const char *const path = getenv("ALONE_LOG");
    FILE *const log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%zu\n", ticket->index);
        fclose(log);
    }
    return going;
}
