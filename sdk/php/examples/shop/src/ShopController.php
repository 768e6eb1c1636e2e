<?php

declare(strict_types=1);

namespace App;

use DurableWorker\{ApiError, Client};
use Symfony\Component\HttpFoundation\{RedirectResponse, Request, Response};
use Symfony\Component\HttpKernel\Attribute\AsController;
use Symfony\Component\HttpKernel\Exception\{BadRequestHttpException, NotFoundHttpException};

#[AsController]
final class ShopController
{
    public function __construct(
        private readonly Orders $orders,
        private readonly Client $durable,
        private readonly string $linksUrl,
    ) {
    }

    public function form(): Response
    {
        return $this->render('form', ['prices' => $this->orders->prices()]);
    }

    public function place(Request $request): Response
    {
        [$address, $card] = [(string) $request->request->get('address'), (string) $request->request->get('card')];
        $range = ['options' => ['min_range' => 1, 'max_range' => 99]];
        $quantities = array_map(
            fn (mixed $quantity) => filter_var($quantity, FILTER_VALIDATE_INT, $range),
            array_filter($request->request->all('quantities')),
        );
        if (!preg_match('/^.{1,200}$/Du', $address) || !preg_match('/^\w{1,40}$/D', $card)) {
            throw new BadRequestHttpException('Give an address and a card.');
        }
        $unknown = array_diff_key($quantities, $this->orders->prices());
        if ($quantities === [] || $unknown !== [] || in_array(false, $quantities, true)) {
            throw new BadRequestHttpException('Order from 1 to 99 of things that we sell.');
        }
        return new RedirectResponse('/orders/' . $this->orders->place($address, $card, $quantities), 303);
    }

    /** The id is random, and only the customer is told it. */
    public function show(string $id): Response
    {
        $order = $this->orders->find($id) ?? throw new NotFoundHttpException();
        try {
            $link = $this->linksUrl . $this->durable->run("order-$id")->link();
        } catch (ApiError) {
            $link = null; // The workers are down or behind. The order is safe in the inbox.
        }
        return $this->render('order', ['order' => $order, 'link' => $link]);
    }

    /** @param array<string, mixed> $variables */
    private function render(string $template, array $variables): Response
    {
        extract($variables);
        ob_start();
        require dirname(__DIR__) . "/templates/$template.php";
        return new Response(ob_get_clean());
    }
}
