"""A gRPC server of remote functions, good and bad. It prints its port, and needs wire_pb2 on its path."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import wire_pb2 as wire

UINT8, INT8, INT32, BOOLEAN, DATE, STRING = 0, 6, 8, 14, 15, 22
OK = wire.Status(code=0)
MEETING = threading.Barrier(4)


def reply(type_id, **fields):
    return wire.CallReply(status=OK, results=[wire.Column(type=wire.Type(id=type_id), **fields)])


def add(_, *columns):
    rows = range(len(columns[0].int32s))
    nulls = [any(column.has_null and column.nulls[row] for column in columns) for row in rows]
    sums = [sum(column.int32s[row] for column in columns) for row in rows]
    return reply(INT32, int32s=sums, has_null=any(nulls), nulls=nulls)


def batch_size(_, column):
    rows = len(column.int32s) + len(column.strings)
    return reply(INT32, int32s=[rows] * rows)


def meet(_, column):
    """Answers only once four calls are open."""
    MEETING.wait(50)
    return reply(INT32, int32s=column.int32s)


def hang(context, column):
    """Leaves a file by the name in its argument, and waits until the caller gives up."""
    ended = threading.Event()
    if context.add_callback(ended.set):
        Path(os.fsdecode(column.strings[0])).touch()
        ended.wait()
    return reply(INT32)


FUNCTIONS = {
    "add": add,
    "batch_size": batch_size,
    "meet": meet,
    "hang": hang,
    "echo": lambda _, column: wire.CallReply(status=OK, results=[column]),
    "show": lambda _, column: reply(STRING, strings=[" ".join(str(column).split()).encode()]),
    "not_as_bools": lambda _, column: reply(BOOLEAN, bools=[not value for value in column.bools]),
    "not_as_numbers": lambda _, column: reply(UINT8, uint32s=[1 - value for value in column.uint32s]),
    "refuse": lambda *_: wire.CallReply(status=wire.Status(code=3, messages=["no credit", "try later"])),
    "raise": lambda *_: 1 // 0,
    "no_status": lambda *_: wire.CallReply(),
    "no_result": lambda *_: wire.CallReply(status=OK),
    "garbage": lambda *_: b"\xff\xff\xff",
    "two_values": lambda *_: reply(INT32, int32s=[1, 2]),
    "no_null_map": lambda *_: reply(INT32, int32s=[1], has_null=True),
    "null": lambda *_: reply(INT32, int32s=[0], has_null=True, nulls=[True]),
    "text": lambda *_: reply(STRING, strings=[b"seven"]),
    "big_byte": lambda *_: reply(INT8, int32s=[128]),
    "big_truth": lambda *_: reply(UINT8, uint32s=[2]),
    "no_day": lambda *_: reply(DATE, times=[wire.Time(year=2023, month=2, day=29)]),
}


def check(request, _):
    function = wire.Check.FromString(request).function
    known = function.name in FUNCTIONS
    signature = f"{[one.id for one in function.inputs]} {function.variadic} {function.output.id}"
    return wire.CheckReply(status=OK if known else wire.Status(code=1, messages=[f"unknown: {signature}"]))


def call(request, context):
    message = wire.Call.FromString(request)
    return FUNCTIONS[message.name](context, *message.arguments)


def main():
    def serialize(message):
        return message if isinstance(message, bytes) else message.SerializeToString()

    methods = {
        name: grpc.unary_unary_rpc_method_handler(method, response_serializer=serialize)
        for name, method in {"check_fn": check, "fn_call": call}.items()
    }
    handler = grpc.method_handlers_generic_handler("doris.PFunctionService", methods)
    server = grpc.server(ThreadPoolExecutor(16), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    main()
