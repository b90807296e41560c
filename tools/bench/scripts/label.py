import sys


def label(addr_and_name):
    addr, name = addr_and_name.split("|")
    return f"{name} of {addr}"


def main():
    write = sys.stdout.write
    for line in sys.stdin:
        row_id, addr_and_name = line[:-1].split("\t")
        write(f"{row_id}\t{label(addr_and_name)}\n")


if __name__ == "__main__":
    main()
