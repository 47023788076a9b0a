/* Defines the module tetro._core, and lists its functions. */
#include "python/bridge.h"

/* METH_FASTCALL needs this cast. Going through void (*)(void) keeps compilers from warning. */
#define FAST_CALL(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL

static PyObject *core_version(PyObject *module, PyObject *no_args) {
    (void)module;
    (void)no_args;
    return PyUnicode_FromString(tetro_version());
}

static PyMethodDef functions[] = {
    {"version", core_version, METH_NOARGS, NULL},
    {"solve", FAST_CALL(core_solve), NULL},
    {"locate", FAST_CALL(core_locate), NULL},
    {"solve_stack", core_solve_stack, METH_VARARGS, NULL},
    {"check_shape", core_check_shape, METH_VARARGS, NULL},
    {"open_stream", core_open_stream, METH_VARARGS, NULL},
    {"advance", core_advance, METH_VARARGS, NULL},
    {"close_stream", core_close_stream, METH_O, NULL},
    {"validate", core_validate, METH_VARARGS, NULL},
    {"check", core_check, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

/* Calls share only the spare solvers of arrays.c, and a stream admits one thread at a time. */
static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "tetro._core",
    .m_doc = "libtetro, compiled in. It is private to the package.",
    .m_methods = functions,
    .m_slots = slots,
};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    return PyModuleDef_Init(&definition);
}
