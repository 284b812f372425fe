from libcpp.vector cimport vector

cdef void* address(object buffer, str typecodes, Py_ssize_t itemsize) except? NULL
cdef int* ints(object buffer) except? NULL
cdef long long* longs(object buffer) except? NULL
cdef double* doubles(object buffer) except? NULL
cdef object copied(str typecode, const void* start, size_t size)
cdef object int_array(vector[int]& values)
cdef object long_array(vector[long long]& values)
cdef object double_array(vector[double]& values)
