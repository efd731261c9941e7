"""Prints, as JSON, each class whose attributes the code in some folders reads.

It is a program of its own because mypy tunes the collector of the process that it runs in.
"""

import json
import sys
from collections import defaultdict

from mypy import build, nodes, types
from mypy.find_sources import create_source_list
from mypy.options import Options


def classes_in(type_):
    type_ = types.get_proper_type(type_)
    if isinstance(type_, types.UnionType):
        return [one for item in type_.items for one in classes_in(item)]
    if isinstance(type_, types.TypeVarType):
        return classes_in(type_.upper_bound)
    return [type_.type] if isinstance(type_, types.Instance) else []


def attributes_read(folders):
    options = Options()
    options.export_types = options.preserve_asts = options.disable_expression_cache = True
    options.incremental, options.follow_imports = False, "skip"
    options.ignore_missing_imports = True
    typed = build.build(create_source_list(folders, options), options).types
    attributes = defaultdict(set)
    for expression in typed:
        if isinstance(expression, nodes.MemberExpr):
            for owner in classes_in(typed.get(expression.expr)):
                attributes[owner].add(expression.name)
    return [
        {"class": owner.fullname, "protocol": owner.protocol_members, "read": sorted(names)}
        for owner, names in attributes.items()
    ]


if __name__ == "__main__":
    json.dump(attributes_read(sys.argv[1:]), sys.stdout)
