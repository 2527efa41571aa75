import { Script, tool } from './script';

const POLICY = `You are the support agent of an outdoor equipment shop.

## Policy

- Identify the customer by email before you discuss an order.
- Before any change, state its details and get an explicit **yes**.
- A pending order can be cancelled or sent to another address. A delivered one can be returned or exchanged, **once**.
- Refunds go to the original payment method, unless the customer asks for store credit.
- Never state a fact that no tool has given you.`;

const orderId = { type: 'string', pattern: '^W[0-9]{5}$' };

export const SUPPORT = {
  taskCategory: 'customer support',
  agent: 'demo-support',
  model: 'demo-small',
  outcome: 'failed' as const,
  score: 0,
  tools: [
    tool('find_customer', 'Look up a customer by email.', { email: 'string' }),
    tool('get_order', 'Read an order.', { order_id: orderId }),
    tool('get_product', 'List the variants of a product.', { product_id: 'string' }),
    tool('change_address', 'Redirect a pending order.', {
      order_id: orderId,
      address_id: 'string',
    }),
    tool('cancel_order', 'Cancel a pending order and refund it.', {
      order_id: orderId,
      reason: { type: 'string', enum: ['no longer needed', 'ordered by mistake'] },
    }),
    tool('return_items', 'Start a return.', {
      order_id: orderId,
      item_ids: { type: 'array', items: { type: 'string' } },
      refund_to: 'string',
    }),
    tool('exchange_item', 'Exchange an item for another variant.', {
      order_id: orderId,
      item_id: 'string',
      new_item_id: 'string',
    }),
  ],
};

/** A conversation up to the point where the customer is identified. */
export function greet(task: string, opening: string, customer: number, record: object): Script {
  const s = new Script('assistant', task, POLICY, opening);
  const email = `customer_${customer}@example.com`;
  s.say('I can help with that. What is the email address on your account?');
  s.user(`It's ${email}.`);
  s.call('', 'find_customer', { email }, { customer_id: `customer_${customer}`, ...record });
  return s;
}
