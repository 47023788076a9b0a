/* Linked into the tool, to show how files are shared out. Each job that gets all the threads adds
 * its index to the file that ALONE_LOG names. SIGTERM comes when the job with the index SIGNAL_AT
 * is about to start. */
#include "tool/jobs/order.h"
#include "wrap.h"

#include <signal.h>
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

WRAP(bool, order_claim, Order *order, Ticket *ticket) {
    const bool claimed = __real_order_claim(order, ticket);
    const char *const index = getenv("SIGNAL_AT");
    if (index && ticket->index == strtoull(index, NULL, 10)) {
        raise(SIGTERM);
    }
    return claimed;
}
