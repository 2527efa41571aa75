version: 1
constraints:
  - id: look-first
    description: Read an order before refunding it.
    when: { call: refund }
    require:
      calledBefore: { tool: get_order, same: id }
